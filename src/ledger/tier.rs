//! Limits on what may enter or leave a wallet in a period, and the tiers that many wallets share.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, de};
use utoipa::ToSchema;

use super::{Currency, Kind, Limit, Object, Period, TierName, named_enum};

named_enum!(Direction { In = "in", Out = "out" });

impl Direction {
    /// Whether a limit in this direction counts a kind of movement. Money that only comes back, or
    /// that was the user's already, does not count.
    pub fn counts(self, kind: Kind) -> bool {
        match kind {
            Kind::Transfer => true,
            Kind::Topup | Kind::Share => self == Self::In,
            Kind::Charge | Kind::Capture | Kind::Order | Kind::Withdraw => self == Self::Out,
            Kind::Refund
            | Kind::ShareRefund
            | Kind::Expiry
            | Kind::Reversal
            | Kind::Reinstatement
            | Kind::Opening
            | Kind::Fee => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PeriodLimit {
    pub direction: Direction,
    pub period: Period,
    pub amount: Limit,
}

/// At most one for each direction and period.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PeriodLimits(pub Vec<PeriodLimit>);

impl<'de> Deserialize<'de> for PeriodLimits {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut limits: Vec<PeriodLimit> = Vec::new();
        for Object(limit) in Vec::<Object<PeriodLimit>>::deserialize(input)? {
            let PeriodLimit { direction, period, .. } = limit;
            if limits.iter().any(|other| other.direction == direction && other.period == period) {
                return Err(de::Error::custom(format!(
                    "has two `{direction}` limits for a {period}"
                )));
            }
            limits.push(limit);
        }
        Ok(Self(limits))
    }
}

/// Controls that apply to each wallet of a tier, on top of the wallet's own.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Tier {
    pub name: TierName,
    pub currency: Currency,
    pub max_balance: Option<i64>,
    #[schema(value_type = Vec<PeriodLimit>)]
    pub limits: PeriodLimits,
    /// Rises with each change. Send it as `If-Match`.
    pub version: i64,
}

impl Tier {
    /// Covers the wallets that have no tier.
    pub fn default_name() -> &'static TierName {
        static NAME: LazyLock<TierName> =
            LazyLock::new(|| "default".parse().expect("it is a name"));
        &NAME
    }
}
