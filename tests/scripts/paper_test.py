"""The first page of `gputco report`: what it recommends, what it asks for, and in which words."""
import json
import re
import unittest

from pages import AS_OF, CLUSTER, FROM_USAGE, RENEWAL, PageReader, main_of, money, rows_of, text_of

# A GPU for a year of 8,760 hours, with no discounting, so that every figure is a product.
ONE_YEAR = {"horizon_months": 12, "finance": {"discount_rate": 0}, "workload": {"gpu": "H100", "gpus": 1, "utilization": 1}}
PAPER = ["recommendation", "approval", "budget", "alternatives", "changes"]


def rental(price, **terms):
    return {"type": "cloud", "price_per_gpu_hour": price, **terms}


def contract(price, **terms):
    return rental(price, pricing="reserved", term_months=12, **terms)


def two_levels(price, **more):
    """Ten GPUs all year, and ten more for a fifth of it. The contract is written for all twenty."""
    return {"workload": {"gpu": "H100", "levels": [{"gpus": 10, "share": 0.8}, {"gpus": 20, "share": 0.2}]},
            "options": {"contract": contract(price, nodes=20), "hourly": rental(4)},
            "uncertainty": {"options.hourly.price_per_gpu_hour": {"min": 3.99, "max": 4.01}}, **more}


class PaperTest(PageReader):
    def paper(self, **keys):
        return main_of(self.html(self.scenario(json.dumps(ONE_YEAR | keys))))

    def assert_advice(self, page, choice, *phrases):
        self.assertEqual(rows_of(page, "alternatives")[1][0], choice)
        for phrase in phrases:
            self.assertIn(phrase, text_of(page, "recommendation"))

    def test_where_all_agree_nothing_is_reconciled(self):
        page = self.paper(summary="We need one GPU.", options={"a": rental(2, label="North"), "b": rental(3, label="South")},
                          uncertainty={"options.a.price_per_gpu_hour": {"min": 1.5, "max": 2.5}})
        self.assert_advice(page, "North", "“North”: rent on demand.", "This asks for $17,520 over 1 year.", "a clear choice", "in 100% of")
        self.assertNotIn("Take", text_of(page, "recommendation"))
        self.assertIn("We need one GPU.", "".join(page.find(".//header").itertext()))
        self.assertIn("If the rent for “North” is above $3.00 a GPU-hour (now $2.00), “South” is cheapest.", text_of(page, "changes"))

    def test_the_likelier_winner_is_taken_where_it_also_costs_less_on_average(self):
        # a is under 2.1 in a fifth of the draws, and is 2.4 on average.
        page = self.paper(options={"a": rental(2), "b": rental(2.1)},
                          uncertainty={"options.a.price_per_gpu_hour": {"min": 1.9, "max": 2.9}})
        self.assert_advice(page, "b", "“a” is the cheapest, but “b” is the cheapest option most often",
                           "Take “b”, because it wins more often")

    def test_the_likelier_winner_is_not_taken_where_it_costs_more_on_average(self):
        # b's median of 1.9 is under 2, and its mean of 1.9 x exp(0.7^2 / 2) = 2.4 is over it.
        page = self.paper(options={"a": rental(2), "b": rental(2.1)},
                          uncertainty={"options.b.price_per_gpu_hour": {"p10": 0.775, "p90": 4.66}})
        self.assert_advice(page, "a", "“b” is the cheapest option most often",
                           "Take “a”, because the likelier winner costs more on average")

    def test_an_option_that_is_often_outgrown_gives_way(self):
        page = self.paper(workload={"gpu": "H100", "gpus": 10, "utilization": 1},
                          options={"tight": contract(2, nodes=10), "hourly": rental(3)},
                          uncertainty={"workload.gpus": {"min": 9, "max": 20}})
        self.assert_advice(page, "hourly", "because the cheaper one too often cannot do the work")

    def test_a_better_mix_is_recommended_with_its_own_budget(self):
        page = self.paper(**two_levels(2))
        self.assert_advice(page, "The recommended plan", "“contract” is the cheapest", "Take the plan above")
        self.assertEqual(money(rows_of(page, "budget")[-1][-1]), 8760 * (10 * 2 + 10 * 0.2 * 4))
        self.assertEqual(money(rows_of(page, "approval")[1][-1]), 8760 * 10 * 2)

    def test_a_mix_that_saves_under_two_percent_is_not(self):
        # The mix costs 10 x 0.82 + 8 = 16.2 an hour, and the contract 16.4.
        self.assert_advice(self.paper(**two_levels(0.82)), "contract", "(1.2%)", "so small a saving is within the error")

    def test_a_mix_that_needs_its_hardware_at_once_is_not(self):
        words = ["examples/hybrid.yaml", *AS_OF, "--format", "json"]
        cheapest = self.compare(words[0])["options"][0]
        at_once, waiting = (json.loads(self.gputco("plan", *words, *flags).stdout)["npv"] for flags in [[], ["--usual-lead-times"]])
        self.assertTrue(at_once < 0.98 * cheapest["npv"] < waiting)
        self.assert_advice(main_of(self.html(words[0])), cheapest["name"], "the usual wait would take its saving away")

    def test_an_option_beyond_a_limit_has_no_part_in_the_choice_or_its_odds(self):
        page = self.paper(options={"prepaid": contract(2, prepaid=1), "a": rental(3), "b": rental(4)}, plan={"max_capital": 1000},
                          uncertainty={"options.a.price_per_gpu_hour": {"min": 2.5, "max": 3.5}})
        self.assert_advice(page, "a", "cheapest in 100% of",
                           "“prepaid” would cost $8,760 less in NPV, but it needs $17,520 of capital, and the limit is $1,000.")
        self.assertIn("If the rent for “b” is below $3.00", text_of(page, "changes"))
        self.assertNotIn("prepaid", text_of(page, "changes"))

    def test_a_plan_may_take_as_much_of_such_an_option_as_the_limit_allows(self):
        page = self.paper(workload={"gpu": "H100", "gpus": 10, "utilization": 1}, plan={"max_capital": 4 * 8760 * 2},
                          options={"prepaid": contract(2, prepaid=1, label="North"), "hourly": rental(3)})
        self.assert_advice(page, "The recommended plan", "On the terms of “North”: reserve 4 nodes")
        self.assertEqual(money(rows_of(page, "budget")[-1][-1]), 8760 * (4 * 2 + 6 * 3))
        self.assertIn("Rent for “North”", text_of(page, "what-if"))

    def test_nothing_is_recommended_that_breaks_a_limit(self):
        page = self.paper(options={"prepaid": contract(2, prepaid=1)}, plan={"max_capital": 1000})
        self.assertIn("Nothing can do this work within the limits.", text_of(page, "recommendation"))
        self.assertIsNone(page.find(".//section[@id='approval']"))

    def test_a_mix_is_recommended_where_no_option_can_do_the_work(self):
        page = self.paper(workload={"gpu": "H100", "gpus": 10, "utilization": 1},
                          options={"contract": contract(2, nodes=2, max_nodes=6), "hourly": rental(3, max_nodes=6)})
        self.assertIn("but this mix of them can", text_of(page, "recommendation"))
        self.assertEqual(money(rows_of(page, "budget")[-1][-1]), 8760 * (6 * 2 + 4 * 3))

    def test_a_lone_contract_names_its_terms_and_what_falls_due_later(self):
        page = self.paper(options={"long": contract(2, prepaid=0.25) | {"term_months": 36}})
        self.assertIn("No other option was compared.", text_of(page, "recommendation"))
        self.assertIn("for 3 years, with 25% paid in advance", text_of(page, "approval"))
        self.assertIn(f"includes ${2 * 8760 * 2 * 0.75:,.0f} that a contract makes due after it", text_of(page, "budget"))

    def test_a_loan_is_among_what_is_approved(self):
        loan = {"rate": "7%", "term_months": 60, "down_payment": "20%"}
        page = self.paper(options={"own": {"type": "onprem", "price_per_node": 30000, "loan": loan}})
        self.assertIn("borrow 80% of the price at 7% for 5 years", text_of(page, "approval"))
        self.assertIn("The debt that is left at the end", text_of(page, "budget"))

    def test_odds_that_leave_out_a_deciding_input_say_so(self):
        page = self.paper(options={"a": rental(2), "b": rental(2.1)}, uncertainty={"workload.utilization": {"min": 0.5, "max": 1}})
        self.assert_advice(page, "a", "probably the right choice", "does not vary the rent for")

    def test_a_choice_that_may_not_be_had_says_so_on_the_first_page(self):
        for gpus, is_doubted in [(8, False), (4096, True)]:
            page = self.paper(workload={"gpu": "H100", "gpus": gpus, "utilization": 1}, options={"aws": {"offer": "aws/p5.48xlarge"}})
            self.assertEqual("confirm the supply" in text_of(page, "approval"), is_doubted)

    def test_a_winner_with_the_higher_total_is_explained(self):
        first, second, *_ = self.compare(CLUSTER)["options"]
        self.assertIn(f"The total of “own” is ${first['total'] - second['total']:,.0f} lower, but it pays earlier",
                      text_of(main_of(self.html(CLUSTER)), "alternatives"))

    def test_every_example_has_a_budget_that_adds_up_and_no_key_path(self):
        for file in sorted(self.folder.glob("examples/*.yaml")):
            with self.subTest(file.name):
                page = main_of(self.html(file))
                self.assertNotRegex(" ".join(text_of(page, section) for section in PAPER), r"\w_\w|\b(workload|options|finance)\.\w")
                self.assertEqual(len(page.findall(".//section[@id='changes']//li")), 3)
                _, *years, in_all = rows_of(page, "budget")
                self.assertAlmostEqual(sum(money(year[-1]) for year in years), money(in_all[-1]), delta=len(years))
                chosen = rows_of(page, "alternatives")[1][0]
                totals = {one["label"] or one["name"]: one["total"] for one in self.compare(file)["options"]}
                total = totals.get(chosen) or json.loads(self.gputco("plan", file, *AS_OF, "--format", "json").stdout)["total"]
                self.assertAlmostEqual(money(in_all[-1]), total, delta=0.501)

    def test_a_threshold_on_a_log_of_many_levels_is_where_compare_changes_its_winner(self):
        rent = float(re.search(r"rent for “contract” is above \$([\d.]+)", text_of(main_of(self.html(FROM_USAGE)), "changes")).group(1))
        sizes = [f"--set=options.{one['name']}.nodes={one['nodes']:g}" for one in self.compare(FROM_USAGE)["options"][:2]]
        winners = [self.compare(FROM_USAGE, *sizes, f"--set=options.contract.price_per_gpu_hour={rent + step}")["cheapest"]
                   for step in (-0.006, 0.006)]
        self.assertEqual(winners, ["contract", "own"])

    def test_a_dated_scenario_speaks_of_calendar_months(self):
        page = main_of(self.html(RENEWAL))
        self.assertEqual([row[0] for row in rows_of(page, "budget")[1:]], ["2027", "2028", "2029", "January 2030 to May 2030", "In all"])
        self.assertIn(["May 2027", "Pay for storage array", "$300,000"], rows_of(page, "approval"))


if __name__ == "__main__":
    unittest.main()
