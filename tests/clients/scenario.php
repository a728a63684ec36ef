<?php

declare(strict_types=1);

// The PHP client's half of the scenario. scenario.test.js runs it behind a proxy, and checks what it prints.

use Sekali\BatchIncomplete;
use Sekali\Client;
use Sekali\OutcomeUnknown;
use Sekali\Refusals\InsufficientFunds;

require __DIR__ . '/../../clients/php/tools/autoload.php';

const AYU = 'ayu/1 é';

function caught(string $class, Closure $call): Throwable
{
    try {
        $call();
    } catch (Throwable $error) {
        return $error instanceof $class ? $error : throw $error;
    }
    throw new LogicException("The call succeeded, where $class was expected.");
}

$sekali = new Client(getenv('SEKALI_URL'), getenv('SEKALI_API_KEY'), maxAttempts: 3);
$charge = fn (int $amount, string $key): array => $sekali->charge(['user_id' => AYU, 'amount' => $amount], $key);
$seen = [];

$receipt = $sekali->topup(['user_id' => AYU, 'amount' => 100_000, 'metadata' => ['a' => 1]], 'topup-1');
$seen['topup'] = $receipt['new_balance'];
$seen['charge'] = $charge(1000, 'busy-charge')['new_balance'];
$sekali->topup(['user_id' => 'budi', 'amount' => 1], 'topup-2');
$sekali->transfer(['from_user_id' => AYU, 'to_user_id' => 'budi', 'amount' => 2000], 'transfer-1');
$sekali->placeHold(['user_id' => AYU, 'amount' => 5000], 'hold-1');
$sekali->captureHold('key:hold-1', ['amount' => 3000], 'capture-1');
$sekali->refund(['transaction_id' => 'key:busy-charge', 'amount' => 400], 'refund-1');
$sekali->createProduct(['id' => 'tea', 'name' => 'Tea', 'price' => 700, 'stock' => 5], 'product-1');
$items = [['product_id' => 'tea', 'quantity' => 2]];
$sekali->checkout(['user_id' => AYU, 'cart_id' => 'cart-1', 'items' => $items], 'checkout-1');

$tooMuch = ['user_id' => 'budi', 'amount' => 999_999];
$refusal = caught(InsufficientFunds::class, fn () => $sekali->withdraw($tooMuch, 'refused-1'));
$seen['refusal'] = [
    'code' => $refusal->errorCode,
    'status' => $refusal->status,
    'available' => $refusal->problem['available'],
];

$batch = caught(BatchIncomplete::class, fn () => $sekali->batch(['operations' => [
    ['type' => 'topup', 'idempotency_key' => 'batch-1-a', 'user_id' => 'budi', 'amount' => 10],
    ['type' => 'charge', 'idempotency_key' => 'batch-1-b'] + $tooMuch,
]], 'batch-1'));
$failures = array_map(fn ($failure): string => $failure->errorCode, $batch->failures);
$seen['batch'] = ['results' => count($batch->results), 'failures' => $failures];

$lost = caught(OutcomeUnknown::class, fn () => $charge(50, 'lost-1'));
$status = $lost->lookUp()['status_code'];
$seen['lost'] = ['key' => $lost->idempotencyKey, 'status' => $status, 'cancelled' => $lost->cancel()];
$unsent = caught(OutcomeUnknown::class, fn () => $charge(60, 'unsent-1'));
$seen['unsent'] = ['key' => $unsent->idempotencyKey, 'found' => $unsent->lookUp(), 'cancelled' => $unsent->cancel()];
$seen['revoked'] = caught(OutcomeUnknown::class, fn () => $charge(70, 'revoked-1'))->idempotencyKey;

$receipt = $sekali->topup(['user_id' => 'budi', 'amount' => 9_007_199_254_738_980], 'topup-max');
$seen['largest'] = (string) $receipt['new_balance'];
caught(InvalidArgumentException::class, fn () => $sekali->topup(['user_id' => AYU, 'amount' => 10.5], 'float-1'));
$seen['float'] = 'refused';

$seen['statement'] = array_column([...$sekali->listWalletTransactions(AYU, ['limit' => 3])], 'amount');

$seen['topups'] = [];
foreach ($sekali->followEvents(['type' => 'transaction.topup', 'limit' => 2]) as $page) {
    array_push($seen['topups'], ...array_column(array_column($page['data'], 'data'), 'idempotency_key'));
    if (count($seen['topups']) >= 4) {
        break;
    }
}
$seen['balance'] = $sekali->getWallet(AYU)['balance'];

echo json_encode($seen), "\n";
