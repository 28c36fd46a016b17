"""Teach and Ask me: proposals that mend situations, and questions that make more of them."""
