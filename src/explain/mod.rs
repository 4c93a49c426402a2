//! Why, why not, checks for order bugs, and comparing runs.
