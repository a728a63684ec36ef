//! Errors as callers see them.

use sekali::{
    engine::{Outcome, Problem},
    ledger::{Refusal, TransactionId},
    store::Error,
};
use serde_json::{Value, json};

use crate::harness::idr;

#[test]
fn a_problem_has_the_standard_title_of_its_status() {
    for (status, title) in [
        (400, "Bad Request"),
        (401, "Unauthorized"),
        (402, "Payment Required"),
        (403, "Forbidden"),
        (404, "Not Found"),
        (405, "Method Not Allowed"),
        (408, "Request Timeout"),
        (409, "Conflict"),
        (412, "Precondition Failed"),
        (413, "Content Too Large"),
        (422, "Unprocessable Content"),
        (428, "Precondition Required"),
        (429, "Too Many Requests"),
        (500, "Internal Server Error"),
        (503, "Service Unavailable"),
    ] {
        assert_eq!(json!(Problem::new(status, "code", "detail"))["title"], title);
    }
}

#[test]
fn a_bad_field_is_named_alike_by_a_parser_and_by_a_rule() {
    let expected = json!({
        "type": "about:blank", "title": "Bad Request", "status": 400, "code": "invalid_request",
        "detail": "delta: must not be zero", "field": "delta",
    });
    let reason = "must not be zero";
    for problem in [Problem::invalid("delta", reason), Refusal::invalid("delta", reason).into()] {
        assert_eq!(serde_json::from_str::<Value>(&problem.to_json()).unwrap(), expected);
    }
}

#[test]
fn a_database_error_says_whether_to_retry_and_keeps_its_cause_to_itself() {
    for (error, status, code) in [
        (Error::Rejected("secret".into()), 500, "internal_error"),
        (Error::Unavailable("secret".into()), 503, "unavailable"),
        (Error::TooMuchOverdue, 503, "overloaded"),
    ] {
        let problem = Problem::from(error);
        assert_eq!((problem.status, problem.code), (status, code));
        assert!(!problem.to_json().contains("secret"));
    }
}

#[test]
fn an_outcome_with_no_answer_is_an_internal_error() {
    let outcome = Outcome { answers: Vec::new(), applied: true, requests: Vec::new() };
    assert_eq!(outcome.single().status, 500);
}

#[test]
fn refusals_that_share_a_code_have_a_reason_each() {
    let user_id = || "ayu".parse().unwrap();
    let spent =
        Refusal::ShareSpent { user_id: user_id(), available: 0, amount: 1, currency: idr() };
    for (refusal, reason) in [
        (spent, "share_spent"),
        (Refusal::DebtLimit { user_id: user_id() }, "debt"),
        (Refusal::PaidByGateway, "gateway_topup"),
        (Refusal::OnlyAShare { original_transaction_id: TransactionId(1) }, "share"),
    ] {
        assert_eq!(json!(Problem::from(refusal))["reason"], reason);
    }
}
