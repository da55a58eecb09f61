"""What happens in a student's folder: checking, handing in and updating."""
