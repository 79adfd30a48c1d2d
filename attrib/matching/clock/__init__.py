"""How the hypothesis's clock stands to the reference's."""
