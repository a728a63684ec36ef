<?php

declare(strict_types=1);

namespace Sekali\Http;

use RuntimeException;

/** One attempt brought nothing that can be read as sekali's answer. */
final class NoAnswer extends RuntimeException
{
}
