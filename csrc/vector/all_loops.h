/* Compiled once per instruction set. The including file defines VECTOR_BYTES and LOOPS. */
#include "gaussians.h"
#include "gla.h"
#include "mixtures.h"
#include "parzen.h"
#include "quadrature.h"
#include "response.h"
#include "search.h"
#include "som.h"

const Loops LOOPS = {refill, learn, evaluate, integrate, search_tree, search_panels,
                     log_posteriors, t_posteriors, powers, log_kernel_sum, map_winner, map_step,
                     score_gaussians, log_sum_rows, add_moments};
