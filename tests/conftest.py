"""Property tests are seeded and quick; `--hypothesis-profile thorough` searches further."""

from hypothesis import HealthCheck, Phase, settings

common = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=40, derandomize=True, **common)
settings.register_profile("thorough", max_examples=1000, derandomize=False, **common)
settings.register_profile(
    "no-shrinking",
    settings.get_profile("quick"),
    max_examples=15,
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("quick")
