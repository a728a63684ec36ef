<?php

declare(strict_types=1);

namespace Sekali\Tests\Laravel;

use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Event;
use LogicException;
use PHPUnit\Framework\AssertionFailedError;
use Sekali\Laravel\InsideTransaction;
use Sekali\Laravel\Sekali;
use Sekali\Refusals\WalletFrozen;

final class FakeTest extends AppTestCase
{
    public function testItsAssertionsCountOnlyWhatWasPerformed(): void
    {
        $fake = Sekali::fake()->refuse('charge', 'wallet_frozen')->answer('checkout', ['order_id' => 'ord_1']);
        $this->caught(WalletFrozen::class, fn () => User::create()->charge(5, idempotencyKey: 'refused'));
        $fake->assertNothingPerformed();

        Sekali::checkout(['user_id' => 'ayu', 'amount' => 5], 'order');
        $this->assertSame(['order_id' => 'ord_1'], Sekali::checkout(['user_id' => 'ayu', 'amount' => 5], 'order'));
        $fake->assertPerformed('checkout', ['amount' => 5]);
        $this->caught(AssertionFailedError::class, fn () => $fake->assertPerformed('checkout', ['amount' => 6]));
        $this->caught(AssertionFailedError::class, $fake->assertNothingPerformed(...));
        $this->caught(LogicException::class, fn () => $fake->assertPerformed('chekout', times: 0));
    }

    public function testItDoesNotGuess(): void
    {
        Sekali::fake();

        $this->caught(LogicException::class, fn () => Sekali::listProducts()->page());
        $this->caught(LogicException::class, fn () => Sekali::charge(['amount' => 1, 'payees' => []], 'k'));
    }

    public function testItIgnoresTheTestsOwnTransactionButNotTheApps(): void
    {
        DB::beginTransaction();
        Sekali::fake();

        $this->assertSame(5, $this->userWith(5)->balanceInt);
        $this->caught(InsideTransaction::class, fn () => DB::transaction(fn () => $this->userWith(5)));
    }

    public function testItsWebhooksReachListeners(): void
    {
        Event::listen('sekali.job.failed', function ($event) use (&$heard): void {
            $heard = $event->data;
        });
        Sekali::fake()->sendWebhook('job.failed', ['job_id' => 'job_1']);

        $this->assertSame(['job_id' => 'job_1'], $heard);
    }
}
