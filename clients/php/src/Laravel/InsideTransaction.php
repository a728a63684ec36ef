<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use LogicException;

/** The app tried to move money inside a database transaction. Nothing was sent. */
final class InsideTransaction extends LogicException
{
}
