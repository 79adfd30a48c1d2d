"""The same speech, cut up another way."""


def regrouped(words, pause=0.3):
    """Rows of words, in order of start, joined into each speaker's turns as `join_gap` joins them."""
    turns, latest = [], {}
    for who, start, end, text in words:
        turn = latest.get(who)
        if turn and round(start - turn[2], 6) <= pause:
            turn[2:] = max(turn[2], end), f"{turn[3]} {text}"
        else:
            latest[who] = [who, start, end, text]
            turns.append(latest[who])
    return [tuple(turn) for turn in turns]
