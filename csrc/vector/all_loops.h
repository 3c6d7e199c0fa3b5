/* Compiled once per instruction set. The including file defines VECTOR_BYTES and LOOPS. */
#include "gaussians.h"
#include "gla.h"
#include "quadrature.h"
#include "response.h"
#include "search.h"

const Loops LOOPS = {refill, learn, evaluate, integrate, search_tree, search_panels,
                     log_posteriors, powers};
