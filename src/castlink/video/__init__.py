"""From pictures to shots and face tracks."""
