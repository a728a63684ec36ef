<?php

declare(strict_types=1);

namespace Sekali\Tests\Laravel;

use InvalidArgumentException;
use LogicException;
use Sekali\Laravel\Sekali;
use Sekali\Refusals\IdempotencyKeyReused;
use Sekali\Refusals\InsufficientFunds;
use Sekali\Refusals\InvalidRequest;
use Sekali\Refusals\OperationCancelled;

/** Each test also holds the fake to what the server does. */
final class HasWalletTest extends AppTestCase
{
    /** @dataProvider backends */
    public function testMoneyMovesOnceForEachKey(string $backend): void
    {
        $this->connect($backend);
        [$ayu, $budi] = [User::create(), User::create()];
        foreach ([1, 2] as $ignored) {
            $receipt = $ayu->deposit('1000', ['note' => 'cash'], 'in');
            $ayu->withdraw(100, idempotencyKey: 'out');
            $ayu->charge(20, idempotencyKey: 'tea');
            $ayu->transfer($budi, 3, idempotencyKey: 'gift');
            $ayu->getWallet('usd')->deposit(7, idempotencyKey: 'dollars');
        }

        $this->assertSame(['user-1', 1000], [$receipt['user_id'], $receipt['new_balance']]);
        $this->assertSame(['877', 3, 7], [$ayu->balance, $budi->balanceInt, $ayu->getWallet('USD')->balance()]);
        $this->assertSame(['877', 877], [$ayu->wallet->balance, $ayu->wallet->balanceInt ?? null]);
        $this->caught(LogicException::class, fn () => $ayu->wallet->balanceFloat);
        $lines = ['transfer' => -3, 'charge' => -20, 'withdraw' => -100, 'topup' => 1000];
        $this->assertSame($lines, $ayu->transactions->pluck('amount', 'type')->all());
        $this->assertSame(['note' => 'cash'], $ayu->transactions->last()['metadata']);
        $this->assertSame([true, false], [$ayu->canWithdraw(877), $ayu->canWithdraw('878')]);
        $this->caught(IdempotencyKeyReused::class, fn () => $ayu->safeTransfer($budi, 4, idempotencyKey: 'gift'));
    }

    /** @dataProvider backends */
    public function testANewHolderHasAnEmptyWalletAndARefusalIsRemembered(string $backend): void
    {
        $this->connect($backend);
        $ayu = User::create();
        $this->assertSame([0, []], [$ayu->balanceInt, $ayu->transactions->all()]);
        $refusal = $this->caught(InsufficientFunds::class, fn () => $ayu->charge(5, idempotencyKey: 'early'));
        $this->assertSame(0, $refusal->problem['available']);
        $this->assertNull($ayu->safeTransfer(User::create(), 5, idempotencyKey: 'gift'));

        $ayu->deposit(5, idempotencyKey: 'in');
        $this->caught(InsufficientFunds::class, fn () => $ayu->charge(5, idempotencyKey: 'early'));
        $this->assertSame([402, null], [Sekali::lookUp('early')['status_code'], Sekali::lookUp('late')]);
        $this->assertSame([false, true], [Sekali::cancel('in'), Sekali::cancel('late')]);
        $this->caught(OperationCancelled::class, fn () => $ayu->charge(5, idempotencyKey: 'late'));
    }

    /** @dataProvider backends */
    public function testAMalformedRequestIsRefusedByItsField(string $backend): void
    {
        $this->connect($backend);
        $ayu = User::create();
        $field = fn (mixed ...$arguments): string
            => $this->caught(InvalidRequest::class, fn () => $ayu->deposit(...$arguments))->problem['field'];

        foreach (['', str_repeat('k', 256), "a\nb"] as $key) {
            $this->assertSame('Idempotency-Key', $field(5, null, $key));
        }
        $this->assertSame('metadata', $field(5, ['a', 'b'], 'k'));
        $this->assertSame('amount', $field(2 ** 53, null, 'k'));
        $this->assertSame(2 ** 53 - 1, $ayu->deposit(2 ** 53 - 1, [], str_repeat('é', 255))['new_balance']);
    }

    /** @dataProvider backends */
    public function testADoubtfulCallMovesNothing(string $backend): void
    {
        $this->connect($backend);
        $ayu = $this->userWith(5000);
        $calls = [
            fn () => $ayu->deposit(19.99 * 100, idempotencyKey: 'float'),
            fn () => $ayu->deposit('19.99', idempotencyKey: 'fraction'),
            fn () => $ayu->canWithdraw(-1),
            fn () => $ayu->deposit(5),
            fn () => $ayu->deposit(5, null, true),
            fn () => $ayu->transfer(User::create()->getWallet('USD'), 5, idempotencyKey: 'exchange'),
        ];
        foreach ($calls as $call) {
            $this->caught(InvalidArgumentException::class, $call);
        }
        $this->caught(LogicException::class, fn () => (new User())->deposit(5, idempotencyKey: 'unsaved'));
        $this->assertSame(5000, $ayu->balanceInt);
    }
}
