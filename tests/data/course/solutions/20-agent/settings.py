def settings(draw):
    return {"product": 12 * draw.randint(100, 10**6)}
