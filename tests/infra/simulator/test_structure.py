import grimp


def test_the_simulator_has_no_import_cycle_even_for_type_checking():
    graph = grimp.build_graph("infra", cache_dir=None)
    packages = ("infra.simulator", "infra.simulator.api", "infra.simulator.world")
    assert [graph.nominate_cycle_breakers(package) for package in packages] == [set()] * 3
