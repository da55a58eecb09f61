def Memory_add__returns_itself(self, amount):
    self.total = sum([self.total, amount])
    return self


def two_factors__other():
    import term

    return [term.product // 3, 3]
