"""What a column's name suggests about its use in a model, in English, Spanish and Portuguese.

A hint raises a question, or joins the evidence of the values. Only protection rests on one alone.
"""

import re

from scoring.data.names import name_key
from scoring.data.reading.notation.column_names import name_words


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words)})\b")


_AFTER_GRANTING = _any_of(
    r"paid|repaid|repay\w*|pymnts?|prncp|total rec|recover\w*|collect\w+|outstanding|unpaid",
    r"charged? ?offs?|writ\w+ ?offs?|settle\w+|hardship|foreclos\w+|repossess\w+|lawsuit|loss",
    r"(?:last|next|total|missed) (?:payments?|fico)|payments? (?:made|received)|amount received",
    r"late fees?|penalt\w+|provisi\w+|restructur\w+|rescheduled|remaining|chg ?off\w*",
    r"pagad[oa]s?|pag[oa]s|(?:valor|total|principal|capital) pago|abonos?|abonad[oa]",
    r"amortizad[oa]|recupera\w+|recaud\w+|cobranzas?",
    r"cobros?|cobrad[oa]|castig\w+|judicial|juridico|demanda|ree?structura\w+|refinanciad[oa]",
    r"condona\w+|ultimo pago|ult pago|pendientes?|insoluto|moratorios?|punitorios?|promesas?",
    r"cobrancas?|quitad[oa]s?|baixad[oa]|prejuizo|renegocia\w+|ultimo pagamento|multas?|acordo",
    r"saldo (?:de )?(?:capital|devedor|deudor|actual|atual|credito|prestamo)",
    r"(?:loan|principal|current) balance|^balance$|^saldo$",
)
_ARREARS = _any_of(
    r"dpd|past ?due|overdue|arrears?|late|delinq\w*|delq|default\w*|npl|bucket",
    r"mora|moros\w+|atras\w+|retras\w+|vencid[oa]s?|impag\w+|incumpl\w+|inadimpl\w+",
    r"dias ?(?:de ?)?(?:mora|atraso)\w*",
)
_EARLIER = _any_of(
    r"prev\w*|prior|ever|never|hist\w*|bureau|buro|extern\w+|sec app|other",
    r"anterior\w*|antes|centrale?s?|sistema|otr[oa]s|outr[oa]s|serasa|spc",
    r"at application|(?:last|ult\w*) \d+|\d+ (?:m|y|mths|months|meses|years|yrs|anos)",
)
_SINCE = _any_of("m?since|desde")
_APPLICATION = _any_of(
    r"income|salary|wages?|ingresos?|salario|sueldo|renda|rendimento|at application",
    r"^saldo \d+ anos?$|(?:years?|months?) (?:ago|before)",
)
_UPDATED = _any_of(r"current|now|latest|updated|actual\w*|atual\w*|interest|interes\w*|fees?")
_STATE = re.compile(
    r"^(loan|credito|prestamo)?(status|estado|estatus|situacion|situacao)"
    r"(del?|do)?(credito|prestamo|contrato|actual|atual)?$"
    r"|castig|chargeoff|writ\w+off|desembolsado|disbursed|monthsonbook|^mob$|fraud|fallecid|deceased"
)
_TERMS = _any_of(
    r"^rate$|(?:int|interest|loan|annual|nominal|lending) ?rate|apr|^interest$|spread|pricing",
    r"^(?:sub ?|loan |risk |credit )?grade(?: \d+)?$|(?:internal|risk) (?:rating|score|tier)",
    r"^(?:monthly |loan )?(?:install?ment|payment)(?: (?:amount|amt|rate.*))?$|annuity|emi",
    r"branch\w*|(?:loan|credit) officer|underwriter|approved (?:amount|limit|term)",
    r"^t[ae]a$|^tem$|^tna$|tcea|^ta[sx]a$|ta[sx]a (?:de )?(?:interes|juros|nominal|efe\w+|anual)",
    r"^interes$|juros|^(?:(?:valor|monto|importe) (?:de |da |la )*)?(?:cuota|parcela|prestacao)"
    r"(?: mensu?al)?$|^calificacion$|^rating$|(?:calificacion|rating|score|nota) intern[oa]",
    r"sucursal|agencia|oficina|filial|asesor|analista|promotor|oficial|(?:monto|cupo) aprobado",
)
_TERM_IN_MONTHS = re.compile(
    r"(?:loan |credit )?(?:term|tenor|duration|plazo|prazo|duracion|duracao)"
    r"(?: solicitado| del? (?:credito|prestamo))?(?: (?:in |en |em )?(?:months?|meses))?"
)
_AGE = _any_of(r"age|edad|idade|alter|birth\w*|dob|born|nacimiento|nascimento|etari[oa]")
_OF_A_THING = _any_of(
    r"account|credit|file|trade|line|loan|car|vehicle|vehiculo|veiculo|business|negocio|empresa"
    r"|building|property|vivienda|mora|cartera"
)
_DATE = re.compile(r"fecha|date$|^date|vintage|cosecha|safra|timestamp|yyyy|^anomes$")
_DATE_WORD = _any_of("fec|fch|dt|^data d[aeo]")
_EVENT = (
    r"(?:de|del|da|do|of|the|loan|credito|application|app|approval|issued?|origina\w+|disburs\w+"
    r"|booking|fiscal|solicitud|desembolso|aprobacion|otorga\w+|apertura|alta|concessao|contrat\w+)"
)
_PERIOD = re.compile(
    rf"(?:{_EVENT} )*(?:year|yr|fy|ano|anio|month|mes|period[oe]?|quarter|trimestre|week|semana)"
    rf"(?: {_EVENT})*"
)
CALENDAR_NUMBER = re.compile(r"(19[89]|20[0-9])[0-9]((0[1-9]|1[0-2])([0-3][0-9])?)")
"""A month or a day written as a number: 202403, or 20240315."""
_SERIAL_WORD = _any_of(r"id|serial|seq\w*|secuencia\w*|consecutivo|correlativo|radicado|folio|ref")
_SERIAL = re.compile(
    r"(loan|customer|client|application|app|account|contract|member|user|record)"
    r"(id|no|nr|num|number|key)$"
)
_SAMPLING_WEIGHT = re.compile(
    r"(?:sampl(?:e|ing)|samp|survey|case|obs|row) ?(?:weights?|wgt|wt)|ponderador|fexp"
    r"|peso (?:muestral|amostral|(?:de |da |la )*(?:muestra|muestreo|amostra))"
    r"|fac?tor (?:de )?(?:expansion|expansao|ponderacion|ponderacao|elevacion)"
)
_WEIGHT = _any_of(r"weights?|wgt|wt|^w$|^peso$|pondera[cd]\w+|^fac?tor$|^freq(?:uency)?$")
_THING = _any_of(r"moneda|moeda|currency|divisa|vehic\w+|veiculo|car|mercado")
_PROTECTED = _any_of(
    r"(?:cod|id|tipo?)?(?:sexo?|gender|genero)(?:cli\w*)?|male|female|mujer|hombre|mulher|homem",
    r"masculino|femenino|feminino|marital\w*|marriage|married|casad[oa]|solter[oa]|solteir[oa]",
    r"(?:cod)?(?:est|estado|edo|e|situacion|situacao) ?civ(?:il)?|civil status|family status",
    r"conyugal|conjugal|famges|ethnic\w*|etni\w+|race|racial|raza|raca|cor(?: da)? pele|indigena",
    r"caste|religio\w*|religiao|credo|^cor$",
    r"salutation|honorific|^trata?mi?ento$|^saludo$|(?:madre|mae) (?:cabeza|soltera|solo|chefe)",
    r"single (?:mother|parent)|nationality|nacionalidade?|citizen\w*|ciudadania|cidadania",
    r"(?:country|place) of (?:birth|origin)|(?:birth|native|origin) (?:country|place)|birthplace",
    r"(?:pais|lugar|local) (?:de )?(?:origen|origem|nac\w*|nasc\w*)|naturalidade|national origin",
    r"foreign(?:er| worker| born| national)|^foreign$",
    r"^(?:(?:es|flag|ind|cliente|trabajador) )?(?:extranjer|estrangeir)[oa]$",
    r"gastarb|(?:im?|e)?migra(?:nte?s?|tion|cion|cao|tori[oa])|inmigra\w+|refugee|refugiad[oa]",
    r"asylum|desplazad[oa]|visa status|residen\w+ permit",
    r"disabilit\w+|disabled|handicap\w*|discapaci\w+|minusval\w+|invalidez|deficiencia|pcd",
    r"(?<!financial )(?<!credit )health|salud(?! financiera)|saude(?! financeira)|illness|disease",
    r"enfermedad\w*|doencas?|medical (?:condition|history)|diagnos\w+|hiv|vih|cancer|diabet\w+",
    r"pregnan\w+|maternity|embaraz\w+|gestante|gravid\w+|maternidade?",
    r"sexual\w*|lgbt\w*|transgender|politics|political|partido|(?:afiliacion|filiacao|ideologia"
    r"|orientacion|orientacao|opinion|preferencia) politica|party affiliation|sindica\w+",
)


def suggests_outcome(name: str) -> bool:
    """Whether it speaks of repayment, collection or arrears, and not of an earlier loan's."""
    words = name_words(name)
    late = _AFTER_GRANTING.search(words) or (_ARREARS.search(words) and not _SINCE.search(words))
    state = is_loan_state_name(name) and "desembols" not in words and "disburs" not in words
    return bool(late or state) and not _EARLIER.search(words)


def suggests_servicing(name: str) -> bool:
    """Whether it speaks of payments, balances or collection, which a bureau's arrears do not."""
    return bool(_AFTER_GRANTING.search(name_words(name))) and suggests_outcome(name)


def suggests_application_answer(name: str) -> bool:
    """Whether it names what is known before any loan, such as the applicant's income."""
    words = name_words(name)
    return bool(_APPLICATION.search(words)) and not (
        _UPDATED.search(words) or suggests_outcome(name)
    )


def is_loan_state_name(name: str) -> bool:
    """Whether it tells what became of the loan: `estado`, `written_off`."""
    return bool(_STATE.search(name_key(name)))


def suggests_lenders_terms(name: str) -> bool:
    """Whether it names what the lender sets: a rate, a grade, an instalment, a branch."""
    return bool(_TERMS.search(name_words(name)))


def suggests_term_in_months(name: str) -> bool:
    return bool(_TERM_IN_MONTHS.fullmatch(name_words(name)))


def suggests_age(name: str) -> bool:
    """Whether it names a person's age."""
    words = name_words(name)
    return bool(_AGE.search(words)) and not _OF_A_THING.search(words)


def suggests_date(name: str) -> bool:
    """Whether it names a date or a vintage."""
    return bool(_DATE.search(name_key(name)) or _DATE_WORD.search(name_words(name)))


def suggests_calendar(name: str) -> bool:
    """Whether it names a date, or a period of the calendar: `fecha_alta`, `approval_year`."""
    return suggests_date(name) or bool(_PERIOD.fullmatch(name_words(name)))


def suggests_serial_number(name: str) -> bool:
    """Whether it names a number that was handed out: `systemloanid`, `consecutivo`."""
    return bool(_SERIAL.search(name_key(name)) or _SERIAL_WORD.search(name_words(name)))


def is_sampling_weight_name(name: str) -> bool:
    """Whether it can only name a sampling weight."""
    return bool(_SAMPLING_WEIGHT.fullmatch(name_words(name)))


def is_bare_weight_name(name: str) -> bool:
    """Whether it says weight, and nothing of what is weighed."""
    return name_key(name) in ("weight", "weights", "wgt", "wt", "peso", "ponderacion", "ponderacao")


def suggests_weight(name: str) -> bool:
    """Whether it names a weight, be it a sample's or a person's."""
    return is_sampling_weight_name(name) or bool(_WEIGHT.search(name_words(name)))


def is_origin_of_a_thing(name: str) -> bool:
    """Whether `nacional` and `extranjera` under it would speak of money or goods."""
    return bool(_THING.search(name_words(name)))


def suggests_protected(name: str) -> bool:
    """Whether it names a characteristic that most lenders may not use."""
    return bool(_PROTECTED.search(name_words(name)))
