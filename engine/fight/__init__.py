"""What every game's fight does, without a store or Discord. `apply` is the way in."""
