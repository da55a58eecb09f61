"""This term's recorded episodes."""

import rlenv


def settings(draw):
    env, p_right = rlenv.short_corridor(), draw.randint(40, 70) / 100

    def walk():
        env.reset()
        moves, ended = "", False
        while not ended:
            moves += "R" if draw.random() < p_right else "L"
            ended = env.step("LR".index(moves[-1]))[2]
        return moves

    return {"p_right": p_right, "walks": [walk() for _ in range(30)]}
