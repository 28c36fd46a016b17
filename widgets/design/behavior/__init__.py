"""The page of a behavior, which reads as a sentence: Aimed at, Only if, Wants it more when, Then."""
