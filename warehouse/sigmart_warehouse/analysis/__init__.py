"""The answers behind diff, audit, show and export, and the policy that makes them CI checks."""
