<?php

declare(strict_types=1);

namespace Sekali;

/** sekali said no. Each code has a subclass in `Sekali\Refusals`. */
class Refusal extends SekaliException
{
    /** Such as `insufficient_funds`. */
    public readonly string $errorCode;

    public readonly int $status;

    /** @param array<string, mixed> $problem The whole answer, with figures such as `available`. */
    final public function __construct(public readonly array $problem)
    {
        $this->errorCode = $problem['code'];
        $this->status = $problem['status'];
        parent::__construct($problem['detail'], $this->status);
    }

    /**
     * A code that is newer than this package gives a plain `Refusal`.
     *
     * @param array<string, mixed> $problem
     */
    public static function from(array $problem): self
    {
        $class = 'Sekali\\Refusals\\' . str_replace('_', '', ucwords($problem['code'], '_'));

        return is_subclass_of($class, self::class) ? new $class($problem) : new self($problem);
    }
}
