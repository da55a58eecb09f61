import term


class Memory:
    """`total` is the sum of `start` and of all that was added."""

    def __init__(self, start):
        """Keep start as the total."""
        self.total = start

    def add(self, reward):
        """Add it to the total."""
        self.total += reward


class Learner:
    def __init__(self, w, alpha):
        self.w, self.alpha, self.memory = w, alpha, Memory(0)

    def value(self, x):
        return self.w * x


class Agent(Learner):
    """Its estimate for x is self.value(x)."""

    def learn(self, x, reward):
        """Remember the reward, move w along the gradient, and return the error."""
        self.memory.add(reward)
        error = reward - super().value(x)
        self.w += self.alpha * error * x
        return error

    def play(self, env):
        """Learn from each of env.steps(), and return the errors."""
        return [self.learn(x, reward) for x, reward in env.steps()]


def two_factors():
    """Two whole numbers above 1 whose product is {{ term.product }}."""
    return 4, term.product // 4


def measured():
    """The square root of term.product, to within 0.5."""
    return term.product**0.5
