<?php

declare(strict_types=1);

namespace Sekali;

/** sekali could not be reached, and this call moved no money. */
final class Unavailable extends SekaliException
{
}
