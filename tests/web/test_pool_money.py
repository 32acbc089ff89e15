from scholarship_audit.web.server import open_desk
from tests.casework.test_explain import OWN, SHARES
from tests.record.programmes import crowd, sealed
from tests.web.visiting import Visit


def test_the_desk_shows_each_pools_money_and_a_score_out_of_100(home):
    sealed(home, crowd(30, seed=3), **SHARES, budget=OWN | {"amount": 1000})
    with open_desk(home, language="en") as server:
        visit = Visit(server)
        visit.open("rounds/r1/awards")
        assert "In this pool, the round’s awards come to $3,000, of $3,500 available." in visit.text
        visit.follow("Science")
        assert "come to $6,000, of $6,000 available." in visit.text and "Score out of 100" in visit.text
        visit.open("rounds/r1/what-if")
        assert "Each pool keeps its share of the money." in visit.text and "This round: $9,500" in visit.text
        visit.look_up("ID-07")
        assert "rounded up to six decimals" in visit.text
