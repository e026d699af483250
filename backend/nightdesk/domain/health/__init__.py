"""What a workspace's own records say of its items. No model is called."""
