<?php

declare(strict_types=1);

namespace Sekali\Tests\Laravel;

use DomainException;
use Illuminate\Support\Facades\DB;
use Sekali\Laravel\InsideTransaction;
use Sekali\Laravel\Sekali;
use Sekali\OutcomeUnknown;
use Sekali\Refusals\IdempotencyKeyReused;
use Sekali\Refusals\InsufficientFunds;
use Sekali\Refusals\Unauthorized;

/** Runs `bill` and `pay` as docs/clients.md has them. */
final class SafePatternTest extends AppTestCase
{
    public static function setUpBeforeClass(): void
    {
        preg_match('/```php\n(.*?)```/s', file_get_contents(__DIR__ . '/../../../../docs/clients.md'), $found);
        eval('namespace ' . __NAMESPACE__ . "; $found[1]");
    }

    public function testWithoutTheGuardARollbackLeavesOneCustomerChargedAndTheNextRefused(): void
    {
        $this->connect('server');
        [$ayu, $budi] = [$this->userWith(100), $this->userWith(100)];
        $charge = function (User $user): void {
            $invoice = bill($user, 30);
            Sekali::withCommittedKey(fn () => $user->charge(30, idempotencyKey: "invoice-$invoice->id"));
        };

        $this->rollBack(fn () => $charge($ayu));
        $this->caught(IdempotencyKeyReused::class, fn () => $charge($budi));
        $this->assertSame([70, 100], [$ayu->balanceInt, $budi->balanceInt]);
    }

    /** @dataProvider backends */
    public function testARollbackChargesNobodyAndTheNextCustomerPays(string $backend): void
    {
        $this->connect($backend);
        [$ayu, $budi] = [$this->userWith(100), $this->userWith(100)];
        $order = function (User $user): void {
            $invoice = bill($user, 30);
            DB::afterCommit(fn () => pay($invoice));
        };

        $this->caught(InsideTransaction::class, fn () => DB::transaction(fn () => pay(bill($ayu, 30))));
        $this->rollBack(fn () => $order($ayu));
        DB::transaction(fn () => $order($budi));

        $this->assertSame([100, 70], [$ayu->balanceInt, $budi->balanceInt]);
        $this->assertSame([1], Invoice::whereNotNull('paid_at')->pluck('id')->all());
    }

    public function testARollbackAfterPayingWithACommittedKeyIsFinishedByPayingAgain(): void
    {
        $this->connect('server');
        $invoice = bill($this->userWith(100), 30);

        $this->rollBack(fn () => Sekali::withCommittedKey(fn () => pay($invoice)));
        $this->assertNull($invoice->fresh()->paid_at);
        $this->caught(InsideTransaction::class, fn () => DB::transaction(fn () => pay($invoice)));
        pay($invoice->fresh());

        $this->assertNotNull($invoice->fresh()->paid_at);
        $this->assertSame(70, $invoice->user->balanceInt);
    }

    /** @dataProvider backends */
    public function testARefusedInvoiceCanBePaidAfterATopUp(string $backend): void
    {
        $this->connect($backend);
        $invoice = bill($this->userWith(10), 30);

        $this->caught(InsufficientFunds::class, fn () => pay($invoice));
        $invoice->user->deposit(25, idempotencyKey: 'more');
        pay($invoice);
        $this->assertSame(5, $invoice->user->balanceInt);
    }

    public function testTheKeyOutlivesALostAnswerAndALaterRefusal(): void
    {
        $fake = Sekali::fake();
        $invoice = bill($this->userWith(100), 30);

        $fake->loseAnswers();
        $this->caught(OutcomeUnknown::class, fn () => pay($invoice));
        $fake->loseAnswers(false)->refuse('getWallet', 'unauthorized', 401);
        $this->caught(Unauthorized::class, fn () => pay($invoice));

        $this->assertSame($invoice->payment_key, $invoice->fresh()->payment_key);
        $fake->assertPerformed('charge', ['amount' => 30], times: 1);
    }

    private function rollBack(callable $work): void
    {
        $this->caught(DomainException::class, fn () => DB::transaction(function () use ($work): void {
            $work();
            throw new DomainException('A later step failed.');
        }));
    }
}
