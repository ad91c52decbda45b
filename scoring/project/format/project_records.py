"""The stored keys of everything in a project or a published model."""

from scoring.binning.binned import BinnedVariable, BinnedVariables, ColumnShares
from scoring.binning.plan import BinningPlan, BinOptions, CrossPlan, VariablePlan
from scoring.binning.woe import BinCounts
from scoring.card.points import Adjustment
from scoring.data.dataset import Column, Dataset, Unreadable
from scoring.data.join_rule import JoinedColumn, JoinKey, JoinRule
from scoring.data.plan import DataPlan, Join
from scoring.data.source import (
    ColumnLabels,
    ImportIssue,
    ImportLog,
    OmittedRow,
    ReadOptions,
    SecondReading,
    Source,
)
from scoring.evaluation.lifetime import LateShare
from scoring.evaluation.monitor.baseline import BandBaseline, Baseline, Separation, VariableBaseline
from scoring.evaluation.monitor.inputs import InputBaseline, UsualValues
from scoring.evaluation.plan import Pricing, ProvisionPlan, ValidationLimits, ValidationPlan
from scoring.models.classic.results import LogitEffect, LogitResults, LogitTerm
from scoring.models.fit import Fit
from scoring.models.fitted import FittedModel
from scoring.models.network.results import NetworkResults, RunEnding, TrainingHistory
from scoring.models.plan import (
    BackpropOptions,
    Candidate,
    LogitOptions,
    ModelPlan,
    NetworkOptions,
    NewData,
    RpropOptions,
    StoppingOptions,
    TunedOptions,
)
from scoring.models.tuned.results import TunedResults
from scoring.population.history.behaviour import BehaviourSpec, BehaviourVariable
from scoring.population.history.plan import (
    BadDefinition,
    HistoryLayout,
    HistoryRule,
    InstalmentShape,
    MonthlyShape,
    StatusCode,
    WideShape,
)
from scoring.population.plan import Assumption, DeclinedPlan, FlagTarget, HistoryTarget, Sampling
from scoring.population.split import Split
from scoring.project.format.codec import Record
from scoring.project.format.model_records import MODEL_RECORDS
from scoring.project.governance import Governance
from scoring.project.published import Development, Published
from scoring.project.recipe import Recipe
from scoring.project.validation.folds import FoldFits
from scoring.selection.plan import RedundancyLimits, ScreeningLimits, SelectionPlan, StepwiseOptions
from scoring.selection.verdicts import Selection, StepwiseMove, VariableVerdict

RECORDS = (
    *MODEL_RECORDS,
    Record(
        "Recipe",
        Recipe,
        "name data target sampling binning selection models validation scale adjustments policy "
        "governance confirmed mature_through vouched_bad_rate declined dictionary frozen",
    ),
    Record(
        "Governance",
        Governance,
        "institution author purpose scope monitoring overrides review_date",
    ),
    # The data
    Record("DataPlan", DataPlan, "source roles derived appended joins kinds filters"),
    Record("Source", Source, "name table options path simulated account=log"),
    Record("Dataset", Dataset, "columns"),
    Record("Column", Column, "name kind values labels role unreadable unit spellings currency"),
    Record("Unreadable", Unreadable, "rows texts"),
    Record(
        "ReadOptions",
        ReadOptions,
        "sheet header_row kinds roles encoding separator decimal date_order missing_words needed "
        "applicants visible_only units words currencies highest",
    ),
    Record(
        "ImportLog",
        ImportLog,
        "sheets sheet encoding separator header_row decimal date_order left_out=omitted "
        "findings=issues short_rows row_jumps second_readings hidden_rows hidden_columns "
        "partial_columns labels",
    ),
    Record("SecondReading", SecondReading, "column taken witnesses example"),
    Record("ColumnLabels", ColumnLabels, "column label values codes"),
    Record("OmittedRow", OmittedRow, "row why=kind text"),
    Record("ImportIssue", ImportIssue, "column what=kind count examples"),
    Record("Join", Join, "source rule only_matched"),
    Record("JoinRule", JoinRule, "table keys repeated order brought=columns"),
    Record("JoinKey", JoinKey, "ours theirs kind"),
    Record("JoinedColumn", JoinedColumn, "name column kind summary codes unit"),
    # The target and the samples
    Record("FlagTarget", FlagTarget, "column bad good reason declined undrawn"),
    Record("DeclinedPlan", DeclinedPlan, "source assumption"),
    Record("Assumption", Assumption, "method odds"),
    Record("HistoryTarget", HistoryTarget, "source rule behaviour bands"),
    Record("HistoryRule", HistoryRule, "layout definition disbursed"),
    Record("HistoryLayout", HistoryLayout, "shape loan key unit codes states"),
    Record("Monthly", MonthlyShape, "period arrears state backwards"),
    Record("Wide", WideShape, "columns backwards"),
    Record("Instalments", InstalmentShape, "due paid state peak"),
    Record("StatusCode", StatusCode, "value meaning days"),
    Record(
        "BadDefinition",
        BadDefinition,
        "bad_from good_up_to window average_from written_off refinanced vanished_repaid snapshot",
    ),
    Record("BehaviourVariable", BehaviourVariable, "name measure months"),
    Record("Sampling", Sampling, "holdout seed out_of_time_from true_bad_rate"),
    # Bins and variables
    Record("BinningPlan", BinningPlan, "options variables crosses locked comments"),
    Record("BinOptions", BinOptions, "min_share min_each max_bins trend split_cost prebins"),
    Record("VariablePlan", VariablePlan, "trend codes as_categories manual must_split"),
    Record("CrossPlan", CrossPlan, "name first second manual"),
    Record("SelectionPlan", SelectionPlan, "screening redundancy stepwise forced reasons allowed"),
    Record(
        "Screening",
        ScreeningLimits,
        "max_missing max_commonest max_single=max_unique_share min_iv "
        "max_false=max_false_discovery_rate leak_auc max_psi",
    ),
    Record("Redundancy", RedundancyLimits, "max_correlation max_vif"),
    Record(
        "Stepwise",
        StepwiseOptions,
        "direction criterion p_enter p_stay agreeing_signs max_variables",
    ),
    # Models
    Record("ModelPlan", ModelPlan, "candidates chosen_name"),
    Record("Candidate", Candidate, "name options"),
    Record("LogitOptions", LogitOptions, "entry=coding entries=codings references"),
    Record(
        "TunedOptions",
        TunedOptions,
        "seed only_chosen keep_trends most_crosses penalty most_lines most_variables",
    ),
    Record(
        "NetworkOptions",
        NetworkOptions,
        "seed only_chosen layers neurons many_sizes later_neurons activation loss algorithm "
        "rprop backprop decay runs calibrated stopping stopped_after new_data",
    ),
    Record("RpropOptions", RpropOptions, "increase decrease first_step min_step max_step"),
    Record("BackpropOptions", BackpropOptions, "offline_rate online_rate online_rows"),
    Record("Stopping", StoppingOptions, "epochs patience stable_weights small_error"),
    Record("NewData", NewData, "source stopped_after"),
    # Validation and the points
    Record(
        "ValidationPlan",
        ValidationPlan,
        "banding bands segment benchmark folds limits pricing today provisions "
        "tries_dropping tested_segment",
    ),
    Record(
        "ValidationLimits",
        ValidationLimits,
        "training_bads bads_per_variable test_bads lowest_auc auc_drop wrong_signs psi "
        "calibration_gap slope_gap approval_ratio",
    ),
    Record(
        "Pricing",
        Pricing,
        "amount typical_amount margin loss_given_default currency cost_rate fixed_cost today_rate "
        "today_term window",
    ),
    Record("Adjustment", Adjustment, "bins pdo bin points reason"),
    # A published model
    Record(
        "Published",
        Published,
        "model baseline version day joins behaviour target history_rule date_column "
        "recalibrated_from development applies_from hazard roll_risks provisions currency",
    ),
    Record(
        "Baseline",
        Baseline,
        "rows edges shares mean_total variables separation inputs all_applicants tenths "
        "assumed_points assumed_slope",
    ),
    Record("BandBaseline", BandBaseline, "share above_mean variables"),
    Record("InputBaseline", InputBaseline, "name blank unknown out_of_range usual"),
    Record("UsualValues", UsualValues, "low below high above median_from median_to positive"),
    Record("VariableBaseline", VariableBaseline, "shares effect"),
    Record(
        "Separation", Separation, "part=sample_kind loans bad_rate auc auc_error ks implied_auc"
    ),
    Record("BehaviourSpec", BehaviourSpec, "layout variables"),
    Record(
        "ProvisionPlan",
        ProvisionPlan,
        "balance months_left days_late age by rate_column rate loss_given_default window table",
    ),
    Record("LateShare", LateShare, "from_days share"),
    Record("Development", Development, "columns decimal date_order blanks filtered_on weight"),
    # Results
    Record("Split", Split, "parts=codes"),
    Record("BinnedVariables", BinnedVariables, "variables"),
    Record(
        "BinnedVariable",
        BinnedVariable,
        "bins counts freedom=degrees_of_freedom auc_alone profile=column_shares manual "
        "chance=p_value order",
    ),
    Record("BinCounts", BinCounts, "good_rows bad_rows goods bads"),
    Record("ColumnShares", ColumnShares, "missing_share commonest_share single_share=unique_share"),
    Record(
        "Selection", Selection, "verdicts moves stability=psi inflation=vif compared correlations"
    ),
    Record("VariableVerdict", VariableVerdict, "name reason value other overruled"),
    Record(
        "StepwiseMove",
        StepwiseMove,
        "name entered chi_square freedom=degrees_of_freedom p_value auc auc_gain",
    ),
    Record("FittedModel", FittedModel, "fit results"),
    Record("Fit", Fit, "variables head min_bin_rows"),
    Record(
        "LogitResults",
        LogitResults,
        "intercept effects rows weighted log_likelihood null_log_likelihood iterations "
        "converged largest_eigenvalue condition_index",
    ),
    Record("LogitTerm", LogitTerm, "coefficient standard_error bin vif flaw repeats"),
    Record("LogitEffect", LogitEffect, "entry=coding terms reference woe woe_variances wald"),
    Record("TunedResults", TunedResults, "penalties losses penalty cross_losses crosses unused"),
    Record(
        "NetworkResults",
        NetworkResults,
        "trials=histories kept slope shift rows set_aside searched_rows",
    ),
    Record("TrainingHistory", TrainingHistory, "hidden training validation endings"),
    Record("RunEnding", RunEnding, "stop epochs best_epoch validation_error"),
    Record("FoldFits", FoldFits, "fold fits"),
)
