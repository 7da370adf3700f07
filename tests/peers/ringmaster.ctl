# A match for gomill's ringmaster. The engines' own final_score decides, so they have to agree.
competition_type = "playoff"

players = {
    "mcts": Player("plyboard-go --strategy mcts --nodes 3000 --seed 1 --no-resign"),
    "random": Player("plyboard-go --strategy random --seed 1"),
}

board_size = 9
komi = 7.5
scorer = "players"

matchups = [
    Matchup("mcts", "random", alternating=True, number_of_games=2),
    Matchup("mcts", "random", handicap=3, handicap_style="fixed", number_of_games=2),
    Matchup("mcts", "random", handicap=3, handicap_style="free", number_of_games=2),
]
