"""An exercise in giving intervals: simulated quantities, and how well someone's intervals held them."""
