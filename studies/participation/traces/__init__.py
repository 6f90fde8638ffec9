"""What an erased person's reading has left in other people's explanations, and taking it out."""
