"""The models that an organisation may call, their keys, and what the calls cost."""
