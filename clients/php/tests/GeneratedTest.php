<?php

declare(strict_types=1);

namespace Sekali\Tests;

use PHPUnit\Framework\TestCase;
use Sekali\Refusal;
use Sekali\Tools\Generator;
use Sekali\Tools\Server;

final class GeneratedTest extends TestCase
{
    public function testTheSourcesMatchTheServersDocument(): void
    {
        $expected = (new Generator((new Server())->document()))->files();
        $found = Generator::filesOnDisk();

        $this->assertSame(array_keys($expected), array_keys($found), 'Run clients/generate.');
        foreach ($expected as $path => $text) {
            $this->assertSame($text, $found[$path], "$path is out of date. Run clients/generate.");
        }
    }

    public function testEachFormMessageIsTranslatedAndHasARealCode(): void
    {
        $codes = array_keys(require __DIR__ . '/../lang/en/errors.php');

        $this->assertSame($codes, array_keys(require __DIR__ . '/../lang/id/errors.php'));
        foreach (array_diff($codes, ['outcome_unknown', 'unavailable']) as $code) {
            $refusal = Refusal::from(['code' => $code, 'status' => 409, 'detail' => '']);
            $this->assertNotSame(Refusal::class, $refusal::class, $code);
        }
    }
}
