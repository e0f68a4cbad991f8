import pytest

from console.demo.examples import example_articles
from tests.help_centre import CHINESE, WARRANTIES, articles_of
from turns.adapters.articles.files import files_in_folder, read_articles
from turns.adapters.articles.index import Index, texts_to_embed
from turns.adapters.articles.search import ranked, search
from turns.core.contracts.articles import ArticleQuery

RETAIL = read_articles(files_in_folder(example_articles("retail")), "en")


@pytest.fixture(params=["encoder", "words"])
def ask(request):
    encoder = request.getfixturevalue("encoder") if request.param == "encoder" else None

    def ask(articles, text, *context):
        index = Index(articles, encoder and encoder.encode(texts_to_embed(articles)), encoder)
        found = search(index, ArticleQuery(text=text, context=context))
        return found.verdict, *sorted(each.article for each in found.passages if found.verdict != "nothing")

    return ask


def test_a_clear_question_is_quoted_even_if_misspelt_and_an_unrelated_one_finds_nothing(ask):
    assert ask(RETAIL, "do gift cards expire") == ("quote", "gift-cards")
    assert ask(RETAIL, "what does the waranty cover?") == ("quote", "warranty")
    assert ask(RETAIL, "What's the weather like?") == ("nothing",)
    assert ask(RETAIL, "???") == ask([], "do gift cards expire") == ("nothing",)


@pytest.mark.parametrize(
    ("files", "question", "named", "kettle", "toaster"),
    [
        (
            WARRANTIES,
            "How long is the warranty?",
            "How long is the toaster warranty?",
            "my kettle",
            "a toaster",
        ),
        (CHINESE, "保修期多久？", "烤面包机保修多久？", "我买了电水壶", "还有烤面包机"),
    ],
)
def test_the_conversation_chooses_between_near_identical_articles(
    ask, files, question, named, kettle, toaster
):
    articles = articles_of(files)
    assert ask(articles, question) == ask(articles, question, "hello") == ("offer", "kettle", "toaster")
    assert ask(articles, question, "hello", kettle, toaster) == ("quote", "kettle")
    assert ask(articles, question, toaster, kettle) == ask(articles, named, kettle) == ("quote", "toaster")


def test_chinese_is_searched_by_its_characters(ask):
    articles = articles_of(CHINESE)
    assert ask(articles, "运费多少钱？") == ("quote", "shipping")
    assert ask(articles, "请问可以开纸质发票吗") == ("quote", "invoice")
    assert ask(articles, "你们几点上班？") == ("nothing",)


def test_the_encoder_finds_an_article_that_shares_no_word_with_the_question(encoder):
    index, query = (
        Index(RETAIL, encoder.encode(texts_to_embed(RETAIL)), encoder),
        ArticleQuery(text="how much is postage"),
    )
    assert ranked(index, query)[0].text.startswith("Shipping costs")
    assert search(Index(RETAIL), query).verdict == "nothing"


def test_a_named_product_is_told_from_one_whose_name_contains_it(ask):
    topics = {"fee": "costs ${} a month", "storage": "stores {} GB", "seats": "has {} seats"}
    files = {
        f"{plan.lower().replace(' ', '-')}/{topic}.md": f"# {plan} {topic}\n{plan} {text.format(figure)}."
        for plan, figure in (("Team", 10), ("Team Plus", 25), ("Solo", 4))
        for topic, text in topics.items()
    }
    assert ask(articles_of(files), "how many seats on team") == ("quote", "team/seats")
    assert ask(articles_of(files), "how many seats on team plus") == ("quote", "team-plus/seats")
    assert ask(articles_of(files), "how many seats do I get")[0] == "offer"


def test_an_only_article_is_not_quoted_for_want_of_rivals(ask):
    articles = articles_of({"parking.md": WARRANTIES["parking.md"]})
    assert ask(articles, "can visitors park for free?") == ("quote", "parking")
    assert ask(articles, "who painted the Mona Lisa?") == ("nothing",)


@pytest.mark.parametrize("text", ["有烤面包机吗", "烤面包机多少钱", "烤面包机有白色的吗"])
def test_a_chinese_question_that_only_names_the_product_gets_no_quote(text):
    assert search(Index(articles_of(CHINESE)), ArticleQuery(text=text)).verdict != "quote"


def test_a_chinese_title_is_about_its_last_word_but_for_the_kind_of_article():
    index = Index(articles_of(CHINESE | {"invoice.md": "# 发票说明\n请在订单详情页申请。"}))
    assert search(index, ArticleQuery(text="有发票吗")).verdict == "quote"
