"""Turns an assignment into what students, Gradescope and staff receive."""
