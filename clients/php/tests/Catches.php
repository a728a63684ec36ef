<?php

declare(strict_types=1);

namespace Sekali\Tests;

use Closure;
use Throwable;

trait Catches
{
    /**
     * @template Error of Throwable
     * @param class-string<Error> $class
     * @return Error
     */
    protected function caught(string $class, Closure $call): Throwable
    {
        try {
            $call();
        } catch (Throwable $error) {
            $this->addToAssertionCount(1);

            return $error instanceof $class ? $error : throw $error;
        }
        $this->fail("The call succeeded, where $class was expected.");
    }
}
