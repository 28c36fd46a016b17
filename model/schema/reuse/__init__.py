"""Constants, shared considerations and variants.

A value that is tied, shared or inherited is set in one place, its *home*, and *mirrored* in the ordinary field of each
part that uses it. So whatever reads a project sees the values in force, and knows nothing of reuse. Only an
archetype's overrides of behaviors have no field to be mirrored in: `variants.behaviors_for` applies them.
"""
