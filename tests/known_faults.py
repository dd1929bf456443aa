"""Tests that the shipped networks fail. They still run, and are reported as expected failures.

Mend each in the simulator and train again, and then delete its line.
"""

WRONG_IN_SILENCE = (
    "test_a_piece_scribbled_out_along_its_length",
    "test_no_mishap_is_misread_in_silence[3-ends-by-corners]",
    "test_no_mishap_is_misread_in_silence[6-piece-buried]",
    "test_a_number_at_the_end_of_the_cards_row_is_one_doubt_of_that_row[3-unexplained-message0]",
    "test_dots_on_the_engines_pips_count_where_the_other_boxes_are_dotted",
    "test_boxes_without_their_lines_are_hidden_only_if_those_round_the_marks_show[under a slip of paper]",
    "test_track_under_a_streak_is_not_lost_in_silence[2-0.2]",
    "test_track_under_a_streak_is_not_lost_in_silence[3-0.5]",
)
WRONG_WITH_A_DOUBT = (
    "test_a_piece_scribbled_out_counts_as_empty",  # with the lowest library versions
    "test_hard_photos[4-hard-shadow]",
    "test_printers_and_scanners[4-streaked]",
    "test_no_mishap_is_misread_in_silence[4-arrow]",
    "test_track_beside_a_shaded_crease_is_not_taken_for_its_trace[faint-pencil-0.15]",
    "test_track_beside_a_shaded_crease_is_not_taken_for_its_trace[pencil-0.3]",
    "test_a_curve_that_turns_back_is_read_by_its_tip[round the digit]",
    "test_a_gentle_curve_that_ends_just_short_of_the_corner_stays_gentle",
    "test_a_sheet_is_read_exactly[0-atlas]",
)
NEEDLESS_DOUBT = (
    "test_both_formats_in_one_photo",
    "test_five_copies_on_a_table_come_in_reading_order",
    "test_printers_and_scanners[7-scan-app]",
    "test_two_streaks_down_one_column_do_not_pass_for_hidden_track[0.45]",
    "test_two_streaks_down_one_column_do_not_pass_for_hidden_track[0.4]",  # with the lowest library versions
    "test_photos_and_sheet_files[classic-23]",
    "test_eleven_players_three_rounds_and_one_shuffled_heap",
)
FINE_TUNED = [f"test_it_comes_from_one_whole_run[{name}]" for name in ("hex", "box", "sheet")]

KNOWN_FAULTS = {
    **dict.fromkeys(WRONG_IN_SILENCE, "misread with no doubt"),
    **dict.fromkeys(WRONG_WITH_A_DOUBT, "misread, though doubted"),
    **dict.fromkeys(NEEDLESS_DOUBT, "the reader raises a doubt that it should not need"),
    **dict.fromkeys(FINE_TUNED, "the shipped weights are a whole run and then a fine-tune"),
}
