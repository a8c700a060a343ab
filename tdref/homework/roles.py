"""What a name stands for: `lr`, `step_size` and `ALPHA` all play the role "alpha"."""

import re
from collections.abc import Iterable
from functools import lru_cache

_EPSILON = r"(epsilon|epsilion|epslon|epsi?|ε|explor(ation|e(?=_))(_(rate|proba?|probability|p))?)"
_ALPHA = r"(alpha|α|lr|l_?rate|eta|step_?size|learn(ing)?_?(rate|factor))"
_FIRST = r"(max|maximum|initial|init|start|starting|begin|base|current|curr?|now|hi|high|0|t)"
_LAST = r"(min|minimum|final|end|ending|last|lo|low|floor|stop)"
_COUNT = r"(n|nb|no|num|number|nr|total|max|tot)(_of)?"
_EPISODE = r"(episodes?|eps?|epis?|games|epochs?|iter(ation)?s?|trials|rounds)"
_STATE = r"(s|st|state|obs?|observation|pos|position|cell|loc|location)"
_ACTION = r"(a|at|act|action|move)"
_BEFORE = r"(cur|curr|current|old|prev|previous|last|this|from)"
_AFTER = r"(next|new|nxt|succ|successor|following|to|prime|dash|p|tp_1|t_1|t_plus_1|after)"
_POLICY = r"(policy|pi|pol)(_(fn|func|function|matrix|table|probs?|probabilities))?"


def _step_part(root: str) -> str:
    return rf"(({_BEFORE}|{_AFTER})_?)?{root}(_?({_BEFORE}|{_AFTER}|t|\d|idx|index|id))?"


# The first pattern that fits the whole name wins.
_SPELLINGS = {
    "gamma": r"(gamma|gama|γ|disc|discount(ing)?|reward_decay)(_(factor|rate|value))?(_(g|gamma))?",
    "decay": r".*(decay|anneal|decrement|decrease|reduction|shrink).*|.*_dec",
    "epsilon_floor": rf"{_LAST}_{_EPSILON}|{_EPSILON}_{_LAST}",
    "alpha_floor": rf"{_LAST}_{_ALPHA}|{_ALPHA}_{_LAST}",
    "epsilon": rf"(({_FIRST}|target|behaviou?r|train)_)?{_EPSILON}(_({_FIRST}|greedy|threshold))?"
    r"|e|e_greedy|rar|random_action_(rate|prob)",
    "alpha": rf"({_FIRST}_)?{_ALPHA}(_({_FIRST}|a|alpha))?",
    "episodes": rf"{_COUNT}_?((train|training)_)?{_EPISODE}|(train|training)_{_EPISODE}"
    rf"|episodes|epochs|iterations|iters|games|{_EPISODE}_(count|num|number|n|max)|num_training",
    "steps": rf"({_COUNT}_?)?((train|training|episode|ep|env)_)?(time_?)?steps(_per_ep(isode)?)?"
    r"|max_(t|step|moves|len|length|(episode|ep)_len(gth)?)|horizon|t_max|step_(limit|cap|budget)",
    "n_states": rf"{_COUNT}_?(states?|obs|observations)|n_s|num_s"
    r"|(states?|obs|observation)(_space)?_(size|count|n|num|dim)",
    "n_actions": rf"{_COUNT}_?(actions?|acts?|moves)|n_a|num_a"
    r"|(actions?|act)(_space)?_(size|count|n|num|dim)",
    "legal_actions": r"(get_)?((legal|valid|available|possible|allowed)_actions|actions?_(fn|func))"
    r"(_(fn|func))?|get_actions|actions_(for|in|of)",
    "action_space": r"act(ion)?_space",
    "observation_space": r"(obs|observation|state)_space",
    "actions": r"(all_)?actions|moves|actions?_(list|set)",
    "states": r"(get_)?(all_)?states|states?_(list|set)|obses|observations",
    "rewards": r"rewards|rews|rewards?_list",
    "env_name": r"(env|environment|game|gym)_(name|id)",
    "make_env": r"(make|create|build)_env|env_(fn|factory|maker|class|cls)",
    "env": r"(.*_)?(env|environment)|env_\w+|world|grid_?world|mdp|game|maze|task|simulator",
    "agent": r"(.*_)?(agent|learner)",
    "generator": r"(generate|gen|sample|play|run|make|get)_(an_|one_)?(episode|trajectory)(_fn)?"
    r"|(episode|trajectory)_(generator|gen|fn|sampler|func)|sampling_function|rollout(_fn)?",
    "behavior": rf"(behaviou?r(al)?|b|mu)(_{_POLICY}|_probs?|_fn)?|(pi|policy)_b(ehaviou?r)?|bpi",
    "policy": rf"((target|eval|evaluation|fixed)_)?{_POLICY}|target_probs?|(pi|policy)_(t|target)",
    "rho": r"rho|ρ|ratio|(importance|is)_(sampling_)?(ratio|weight)",
    "counts": r"n|c|(returns?_|visits?_)?counts?|visits|n_visits|returns?_(sum|n)|n_sa",
    "q": r"((init|initial)_)?(q|q_?(table|tab|values?|vals?|func|function|matrix|sa|dict|init)s?"
    r"|(state_)?action_values?)(_?(\d|a|b|one|two))?|q_?table_\w+",
    "v": r"((init|initial)_)?(v|u|v_(table|values|pi|init)|(state_)?values"
    r"|value_(table|function|fn|func|estimates))",
    "table": r"(.*_)?tables?|estimates|value",
    "config": r"(.*_)?(config|cfg|conf|settings|params|parameters|hyperparam(eter)?s|options)"
    r"|args|opts?|hp|hparams|agent_(init_)?info",
    "runs": rf"({_COUNT}_)?(runs|repeats|repetitions|seeds)",
    "interval": r"\w+_(every|interval|freq|frequency)|window(_size)?",
    "switch": r"(do_)?(render|verbose|debug|plot|show|display|visuali[sz]e|progress)(_\w+)?",
    "training": r"(is_|do_)?(train(ing)?|learn(ing)?|explore|exploring)",
    "coin": r"coin(_(flip|toss))?|flip|heads|which(_table)?|(update|use)_(first|(q_?)?(a|1))",
    "variant": r"(\w+_)?(method|algo|algorithm|mode|kind|variant|rule|type)",
    "seed": r"(.*_)?seed",
    "rng": r"rng|rand|rnd|random_(state|generator)|np_random|rand_generator",
    "reward": r"((next|last|immediate|step)_)?(r|rew|rwd|reward)(_?(t|\d|tp_1|t_1|next))?",
    "truncated": r"(is_)?(truncated|trunc|truncation|timeout|timed_out)",
    "done": r"(is_|next_is_|next_|episode_)?"
    r"(done|terminated|terminal|term|finished|over|end(ed)?)|d",
    "state": _step_part(_STATE) + "|ns",
    "action": _step_part(_ACTION) + "|na",
    "transition": r"transition|experience|sample",
    "episode": r"episode|trajectory|history|episode_(data|history)",
    "dataset": r"trajectories|trajs|dataset|data|batch|episode_list",
}
_PATTERNS = [(role, re.compile(pattern)) for role, pattern in _SPELLINGS.items()]
# Words of the languages that coursework is most often named in, after English.
_IN_ENGLISH = {
    word: english
    for english, others in {
        "env": "entorno ambiente environnement umgebung",
        "alpha": "alfa",
        "state": "estado stato etat état zustand",
        "states": "estados stati etats états zustaende",
        "action": "accion acción acao ação azione aktion",
        "actions": "acciones acoes ações azioni aktionen",
        "reward": "recompensa recompense récompense ricompensa belohnung",
        "next": "siguiente sig nuevo proximo próximo novo suivant suivante nouvel prossimo neuer",
        "episodes": "episodios episódios episodi épisodes episoden",
        "done": "terminado termine terminé fini finito fertig",
        "policy": "politica política politique",
        "discount": "descuento desconto sconto",
        "table": "tabla tabela tabella tabelle",
    }.items()
    for word in others.split()
}
_COLUMNS = {"states": "episode_states", "actions": "episode_actions", "rewards": "episode"}
_NEXT_STATES = ("ns", "n_s", "n_obs", "n_state")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")

RATES = ("alpha", "gamma", "epsilon")
TABLES = ("q", "v", "table")


def words(name: str) -> list[str]:
    """Split `numTraining`, `num_training` or `Num Training` into lower-case words."""
    return [word.lower() for word in _WORD.findall(name)]


def _english_words(name: str) -> list[str]:
    return [_IN_ENGLISH.get(word, word) for word in words(name)]


@lru_cache(maxsize=4096)
def role_of(name: str) -> str | None:
    """Give the role that a name plays, if it is one that tdref knows."""
    spelled = "_".join(_english_words(name[:60]))
    return next((role for role, pattern in _PATTERNS if pattern.fullmatch(spelled)), None)


def roles_of(parameters: Iterable[str]) -> dict[str, str | None]:
    """Give each parameter's role; of two states or two actions, one is the next."""
    roles = {name: role_of(name) for name in parameters}
    if "target" in roles and "behavior" in roles.values():
        roles["target"] = "policy"
    if {"rewards", "states"} <= set(roles.values()):  # an episode, as one list for each part
        roles = {name: _COLUMNS.get(role or "", role) for name, role in roles.items()}
    if "reward" in roles.values() and [*roles.values()].count("state") == 1:
        # In a step that lacks its next state, `n_obs` is that, and not a number of states.
        roles |= {name: "state" for name in roles if name in _NEXT_STATES}
    for kind in ("state", "action"):
        names = [name for name, role in roles.items() if role == kind]
        marked = [name for name in names if _says_next(name)]
        if len(names) == 2 or marked:
            roles[(marked or names)[-1]] = f"next_{kind}"
    return roles


def _says_next(name: str) -> bool:
    marked = any(re.fullmatch(_AFTER, word) for word in _english_words(name))
    return marked or name in ("na", *_NEXT_STATES)
