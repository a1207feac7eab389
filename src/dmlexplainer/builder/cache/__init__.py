"""The content-addressed build cache, and the parallel jobs whose results it stores."""
