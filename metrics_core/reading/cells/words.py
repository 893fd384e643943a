"""What the names of columns and classes say."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.errors import InputError

Words = tuple[str, ...]

_WORD = re.compile(r"(?<![^\W_])-\d+|\d+|[<>]=?|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words(name: str) -> Words:
    """`P_isFraud1` is p, is, fraud, 1. Scripts without spaces give a word per character."""
    return tuple(_WORD.findall(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def without(whole: Words, part: Words) -> Words | None:
    """What is left of `whole` without the last run of `part`, or None if there is no such run."""
    for start in range(len(whole) - len(part), -1, -1) if part else ():
        if whole[start : start + len(part)] == part:
            return whole[:start] + whole[start + len(part) :]
    return None


@dataclass(frozen=True)
class Vocabulary:
    single: frozenset[str]
    phrases: tuple[Words, ...]
    # Rules most names out at once, which matters in a file of thousands of columns.
    first_words: frozenset[str]

    def is_in(self, name: Words) -> bool:
        return not self.first_words.isdisjoint(name) and self.strip(name) != name

    def is_all(self, name: Words) -> bool:
        return bool(name) and not self.strip(name)

    def strip(self, name: Words) -> Words:
        for phrase in self.phrases:
            if phrase[0] in name and (rest := without(name, phrase)) is not None:
                name = rest
        return tuple(word for word in name if word not in self.single)


def _vocabulary(entries: str) -> Vocabulary:
    split = [words(entry) for entry in entries.split()]
    return Vocabulary(
        frozenset(entry[0] for entry in split if len(entry) == 1),
        tuple(entry for entry in split if len(entry) > 1),
        frozenset(entry[0] for entry in split),
    )


TRUTH = _vocabulary(
    "true truth actual actuals ground groundtruth gt gold observed obs ytrue y_test ytest y_val "
    "truelabel wahr wahrheit tatsächlich réel vrai verdad verdadero 真实 真值 实际 人工 正解 факт"
)
LABEL = _vocabulary(
    "label labels target targets class y outcome response klasse ziel zielvariable classe cible "
    "clase etiqueta étiquette 标签 標籤 类别 目标 ラベル 레이블 метка класс"
)
# Unlike "target" and "outcome", these name a model's answer as often as the truth.
EITHER_CLASS = _vocabulary("label labels class klasse classe clase etiqueta 标签 类别")
# Hugging Face's pipelines write their answers so.
PIPELINE_CLASS = re.compile(r"POSITIVE|LABEL_\d+")
PREDICTION = _vocabulary(
    "pred preds predict predicted prediction predictions ypred yhat hat scored forecast guess "
    "vorhersage vorhergesagt prognose prédiction prédit prédite predicción predicho predicha "
    "predição predito predita previsão previsto prevista previsione predetto voorspeld "
    "voorspelling predykcja tahmin 预测 預測 予測 예측 прогноз"
)
DECISION = _vocabulary("decision flagged alert alerted output model 判定 模型")
SCORE = _vocabulary(
    "score scores prob probs proba probas probability probabilities p phat yprob yscore pd "
    "confidence conf risk logit logits likelihood propensity wahrscheinlichkeit probabilité "
    "probabilidad puntuación 分数 分數 得分 评分 分值 概率 置信度 风险 スコア 確率 점수 확률 "
    "оценка вероятность confianza confiance konfidenz probabilidade probabilità"
)
CONFIDENCE = _vocabulary("confidence conf certainty confianza confiance konfidenz 置信度")
CLASS_LIST = _vocabulary("classes labels categories names")
# A column of this name says which class the score is for, as SAS's _LEVEL_ does.
STATED_CLASS = re.compile(r"_level_|response value|event[ _]level")
INDEXED = _vocabulary("index indexed idx encoded code")
NEGATION = _vocabulary("no not non nicht kein 非 不 未 无")
IDENTIFIER = _vocabulary("id uuid guid key index rowid unnamed inst 编号 序号 单号")
ROW_NUMBER = re.compile(r"index|unnamed: \d+|level_0|__index_level_0__|\.\.\.1|_c0|row|x|#")
# Columns that describe a case, and so are never taken for its label or score unasked.
ATTRIBUTE = _vocabulary(
    "sex gender geschlecht split fold segment region country group weight amount price cost age "
    "count date time timestamp year month threshold cutoff correct error 性别 金额 日期 时间 年龄"
)
_FREQUENCY = "count_star count counts cnt n freq frequency rows cases anzahl"
FREQUENCY = _vocabulary(_FREQUENCY)
COUNT = _vocabulary(f"{_FREQUENCY} num total 数量 次数")
_SAMPLING_WEIGHT = "weights wts ipw iptw sampleweight pweight gewichtung pondération 权重"
SAMPLING_WEIGHT = _vocabulary(_SAMPLING_WEIGHT)
WEIGHT = _vocabulary(f"{_SAMPLING_WEIGHT} weight wt wgt gewicht poids peso")
OF_A_SAMPLE = _vocabulary(
    "sample sampling samp case survey row instance obs design final class inverse propensity 样本"
)
MEASUREMENT = _vocabulary("height length width bmi größe taille altura")
POSITIVES = _vocabulary("positives positive pos npos events bads 正例 正样本")
NEGATIVES = _vocabulary("negatives negative neg nneg nonevents non_events goods 负例 负样本")
TRAINING = _vocabulary("train training trn 训练")
VALIDATION = _vocabulary("val valid validation validate dev calibration calib tune tuning 验证")
TEST = _vocabulary("test testing holdout hold_out held_out heldout oot 测试")
_DESIGN = _vocabulary(
    "is in flag set data sample partition subset cv kfold oof eval batch cohort treatment treated "
    "control variant arm"
)

_YES = (
    "1 true t yes y pos positive positives positiv + ja wahr waar oui vrai sí si sim "
    "verdadero verdadeiro vero prawda doğru evet да истина 是 真 阳性 正 はい 예"
)
_NO = (
    "0 -1 false f no n neg negative negatives negativ - nein nee falsch onwaar non faux não "
    "falso fałsz yanlış yanliş hayır hayir нет ложь 否 假 阴性 负 いいえ 아니오"
)
_POLARITY = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def marks_a_split(name: Words) -> bool:
    """`is_test` and `partition` say how the rows were divided, not what happened."""
    return bool(name) and not _DESIGN.strip(TEST.strip(VALIDATION.strip(TRAINING.strip(name))))


def topic(column: str) -> Words:
    """What a label or a score is about: `is_spam`, `p_spam` and `spam (file 2)` share one."""
    name = words(re.sub(r" \([^()]+\)$", "", column))
    name = tuple(w for w in PREDICTION.strip(SCORE.strip(name)) if w not in ("is", "has"))
    return LABEL.strip(TRUTH.strip(name)) or name


def class_key(value: str) -> str:
    """One spelling for one class: `Yes` is `yes`, `1.0` is `1`, and a decimal `0E-18` is `0`."""
    key = fold(value)
    if re.fullmatch(r"[-+]?\d{1,15}([.,]0*)?(e[-+]?0+)?|0e-\d+", key):
        return str(int(re.split("[.,e]", key)[0]))
    return key


def polarity(value: str) -> bool | None:
    """Whether a class is called yes or no, in any usual way: `TRUE`, `是`, `LABEL_1`, `2:yes`."""
    wrapping = r"(?i)^(_*label_+|\d+:|x(?=[01]$))|^b?'|'$"
    return _POLARITY.get(class_key(re.sub(wrapping, "", value.strip())))


def quoted(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(f'"{name[:60]}"' for name in names[:most]) + ", ..." * (len(names) > most)


def find_name(wanted: str, names: Sequence[str], kind: str, file: str) -> str:
    """The column or sheet that a user means: exactly, or else ignoring case and stray spaces."""
    if wanted in names:
        return wanted
    found = [name for name in names if fold(name) == fold(str(wanted))]
    if len(found) == 1:
        return found[0]
    close = found or difflib.get_close_matches(str(wanted), names, n=1)
    hint = f" Did you mean {quoted(close)}?" if close else ""
    raise InputError(f'{file} has no {kind} "{wanted}".{hint} Its {kind}s are {quoted(names, 30)}.')
