"""Reading and checking studies: what the listeners heard and answered."""
