"""How often the 90% intervals hold the truth, on data drawn from each model."""

from model.forecaster import MODEL_NAMES
from tests.support.simulation import coverage

if __name__ == "__main__":
    for name in MODEL_NAMES:
        for races in (4, 17):
            print(f"{name}, after {races} races: {coverage(name, races, fleets=400):.1%}")
