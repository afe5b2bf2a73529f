"""Mine closed frequent Datalog queries, significant findings and small theories."""

lazy from mrdm.api.database import Database
lazy from mrdm.api.discovering import discover
lazy from mrdm.api.features import features
lazy from mrdm.api.findings import Finding, Findings
lazy from mrdm.api.learning import learn
lazy from mrdm.api.loading import example, load
lazy from mrdm.api.merging import Message, answer, merge, request
lazy from mrdm.api.mining import mine
lazy from mrdm.api.page import write_page
lazy from mrdm.api.predicting import predict
lazy from mrdm.api.result import Query, Result, Selection, Support, read_result
lazy from mrdm.api.sites import Sites
lazy from mrdm.api.splitting import Split, split
lazy from mrdm.api.theory import LearnedTheory, Theory, read_theory
lazy from mrdm.api.validation import Validation, cross_validate
lazy from mrdm.api.verification import Verification, verify
lazy from mrdm.errors import LimitError, MrdmError, MrdmWarning, NeedsAnswers, SourceError
lazy from mrdm.logic.schema import Schema
lazy from mrdm.views.features import Features
lazy from mrdm.views.predictions import Predictions
lazy from mrdm.views.rules import Rule, Rules

__all__ = [
    "Database",
    "Features",
    "Finding",
    "Findings",
    "LearnedTheory",
    "LimitError",
    "Message",
    "MrdmError",
    "MrdmWarning",
    "NeedsAnswers",
    "Predictions",
    "Query",
    "Result",
    "Rule",
    "Rules",
    "Schema",
    "Selection",
    "Sites",
    "SourceError",
    "Split",
    "Support",
    "Theory",
    "Validation",
    "Verification",
    "answer",
    "cross_validate",
    "discover",
    "example",
    "features",
    "learn",
    "load",
    "merge",
    "mine",
    "predict",
    "read_result",
    "read_theory",
    "request",
    "split",
    "verify",
    "write_page",
]
