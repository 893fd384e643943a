"""What the names of columns and classes say."""

import difflib
import re
from collections.abc import Sequence

from metrics_core.data.class_names import NEGATION as NEGATION
from metrics_core.data.class_names import class_key as class_key
from metrics_core.data.class_names import polarity as polarity
from metrics_core.errors import InputError, quoted
from metrics_core.text.words import Vocabulary as Vocabulary
from metrics_core.text.words import Words as Words
from metrics_core.text.words import fold as fold
from metrics_core.text.words import vocabulary
from metrics_core.text.words import without as without
from metrics_core.text.words import words as words

TRUTH = vocabulary(
    "true truth actual actuals ground groundtruth gt gold observed obs ytrue y_test ytest y_val "
    "truelabel wahr wahrheit tatsächlich réel vrai verdad verdadero 真实 真值 实际 人工 正解 факт"
)
LABEL = vocabulary(
    "label labels target targets class y outcome response klasse ziel zielvariable classe cible "
    "clase etiqueta étiquette 标签 標籤 类别 目标 ラベル 레이블 метка класс"
)
# Unlike "target" and "outcome", these name a model's answer as often as the truth.
EITHER_CLASS = vocabulary("label labels class klasse classe clase etiqueta 标签 类别")
# Hugging Face's pipelines write their answers so.
PIPELINE_CLASS = re.compile(r"POSITIVE|LABEL_\d+")
PREDICTION = vocabulary(
    "pred preds predict predicted prediction predictions ypred yhat hat scored forecast guess "
    "vorhersage vorhergesagt prognose prédiction prédit prédite predicción predicho predicha "
    "predição predito predita previsão previsto prevista previsione predetto voorspeld "
    "voorspelling predykcja tahmin 预测 預測 予測 예측 прогноз"
)
DECISION = vocabulary("decision flagged alert alerted output model 判定 模型")
# What was done about a case, as a column's name or among its values.
ACTION = vocabulary(
    "approve approved approval accept accepted allow allowed granted decline declined reject "
    "rejected deny denied refused block blocked held review reviewed refer referred escalate "
    "escalated removed action rule genehmigt abgelehnt approuvé refusé aprobado rechazado "
    "aprovado recusado 批准 审批 拒绝 拦截"
)
SCORE = vocabulary(
    "score scores prob probs proba probas probability probabilities p phat yprob yscore pd "
    "confidence conf risk logit logits likelihood propensity wahrscheinlichkeit probabilité "
    "probabilidad puntuación 分数 分數 得分 评分 分值 概率 置信度 风险 スコア 確率 점수 확률 "
    "оценка вероятность confianza confiance konfidenz probabilidade probabilità"
)
CONFIDENCE = vocabulary("confidence conf certainty confianza confiance konfidenz 置信度")
CLASS_LIST = vocabulary("classes labels categories names")
# A column of this name says which class the score is for, as SAS's _LEVEL_ does.
STATED_CLASS = re.compile(r"_level_|response value|event[ _]level")
INDEXED = vocabulary("index indexed idx encoded code")
IDENTIFIER = vocabulary("id uuid guid key index rowid unnamed inst 编号 序号 单号")
ROW_NUMBER = re.compile(r"index|unnamed: \d+|level_0|__index_level_0__|\.\.\.1|_c0|row|x|#")
# Columns that describe a case, and so are never taken for its label or score unasked.
ATTRIBUTE = vocabulary(
    "sex gender geschlecht split fold segment region country group weight amount price cost age "
    "count date time timestamp year month threshold cutoff correct error 性别 金额 日期 时间 年龄"
)
_FREQUENCY = "count_star count counts cnt n freq frequency rows cases anzahl"
FREQUENCY = vocabulary(_FREQUENCY)
COUNT = vocabulary(f"{_FREQUENCY} num total 数量 次数")
_SAMPLING_WEIGHT = "weights wts ipw iptw sampleweight pweight gewichtung pondération 权重"
SAMPLING_WEIGHT = vocabulary(_SAMPLING_WEIGHT)
WEIGHT = vocabulary(f"{_SAMPLING_WEIGHT} weight wt wgt gewicht poids peso")
OF_A_SAMPLE = vocabulary(
    "sample sampling samp case survey row instance obs design final class inverse propensity 样本"
)
MEASUREMENT = vocabulary("height length width bmi größe taille altura")
POSITIVES = vocabulary("positives positive pos npos events bads 正例 正样本")
NEGATIVES = vocabulary("negatives negative neg nneg nonevents non_events goods 负例 负样本")
TRAINING = vocabulary("train training trn 训练")
VALIDATION = vocabulary("val valid validation validate dev calibration calib tune tuning 验证")
TEST = vocabulary("test testing holdout hold_out held_out heldout oot 测试")
_DESIGN = vocabulary(
    "is in flag set data sample partition subset cv kfold oof eval batch cohort treatment treated "
    "control variant arm"
)


def marks_a_split(name: Words) -> bool:
    """`is_test` and `partition` say how the rows were divided, not what happened."""
    return bool(name) and not _DESIGN.strip(TEST.strip(VALIDATION.strip(TRAINING.strip(name))))


def topic(column: str) -> Words:
    """What a label or a score is about: `is_spam`, `p_spam` and `spam (file 2)` share one."""
    name = words(re.sub(r" \([^()]+\)$", "", column))
    name = tuple(w for w in PREDICTION.strip(SCORE.strip(name)) if w not in ("is", "has"))
    return LABEL.strip(TRUTH.strip(name)) or name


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
