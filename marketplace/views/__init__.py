"""The pages that the marketplace's workers see."""
