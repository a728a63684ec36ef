<?php

declare(strict_types=1);

// What a customer reads in a form. A refusal whose code is not here is left for the app to report.

return [
    'balance_limit_exceeded' => 'This would take a wallet past its balance limit.',
    'cart_already_ordered' => 'This cart has already been ordered.',
    'duplicate_submission' => 'This order is already being processed.',
    'hold_closed' => 'This reservation has already ended.',
    'hold_expired' => 'This reservation has expired.',
    'insufficient_funds' => 'The available balance is too low.',
    'operation_cancelled' => 'This payment was cancelled.',
    'out_of_stock' => 'There is not enough stock.',
    'outcome_unknown' => 'We could not confirm whether this went through. Please try again shortly.',
    'period_limit_exceeded' => "This would pass a wallet's limit for the day, week or month.",
    'price_changed' => 'The price has changed. Please check the new total.',
    'product_inactive' => 'This product is not on sale.',
    'rate_limited' => 'There have been too many attempts. Please try again shortly.',
    'refund_exceeds_original' => 'That is more than is left to refund.',
    'unavailable' => 'Wallets cannot be reached now. Please try again shortly.',
    'wallet_blocked' => 'The wallet is blocked.',
    'wallet_closed' => 'The wallet is closed.',
    'wallet_frozen' => 'The wallet is frozen.',
    'wallet_not_found' => 'The wallet does not exist.',
];
