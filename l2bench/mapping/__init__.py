"""From the categories that a learner has to the options that a listener was offered."""
