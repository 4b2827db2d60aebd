"""Building a protocol with no agent, from the library and from plug-ins' components."""
