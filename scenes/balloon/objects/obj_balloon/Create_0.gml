bob = 0;
